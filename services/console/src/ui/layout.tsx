import type { ReactNode } from 'react';

interface Titled {
  title: string;
  children: ReactNode;
}

export function Heading({ title, children }: Titled) {
  return (
    <div className="heading">
      <h1>{title}</h1>
      <p>{children}</p>
    </div>
  );
}

export function Section({ title, note, children }: Titled & { note?: ReactNode }) {
  return (
    <section className="section" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {note && <p className="muted">{note}</p>}
      </header>
      {children}
    </section>
  );
}

export function Figure({ title, children }: Titled) {
  return (
    <div className="figure">
      <dt>{title}</dt>
      <dd>{children}</dd>
    </div>
  );
}

interface TableProps {
  columns: string[];
  /** Figures are set to the right, text to the left. */
  holds?: 'figures' | 'text';
  children: ReactNode;
}

export function Table({ columns, holds = 'figures', children }: TableProps) {
  return (
    <div className="table-scroll">
      <table className={holds}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}
