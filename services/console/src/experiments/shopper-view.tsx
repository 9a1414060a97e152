import type { AdminBoardPage } from '@bestboard/api';
import { useReply } from '../api/hooks.ts';
import { CardGrid, usePageQuery } from '../best/card-grid.tsx';
import { BoardToolbar } from '../board/pickers.tsx';
import { useAddress } from '../shell/address.ts';
import { Field } from '../ui/controls.tsx';
import { Heading } from '../ui/layout.tsx';
import { ShopText } from '../ui/product.tsx';
import { Empty } from '../ui/states.tsx';

/** The admin query picks the shopper's variant as the public one does, but records no exposure. */
function Preview({ userId }: { userId: string }) {
  const reply = useReply<AdminBoardPage>('/admin/rankings', { query: usePageQuery(), userId, everyMs: 3000 });
  return (
    <>
      <p className="served" role="status">
        {reply.data && !reply.isOutdated && (
          <>
            <ShopText>{userId}</ShopText> is served <b>{reply.data.variant}</b>
          </>
        )}
      </p>
      <CardGrid reply={reply} />
    </>
  );
}

export default function ShopperView() {
  const [{ shopper }, changeAddress] = useAddress();
  return (
    <>
      <Heading title="As a shopper">
        The BEST page as one shopper gets it. Looking does not enter them in an experiment.
      </Heading>
      <form
        className="toolbar ruled"
        action={(form) => changeAddress({ shopper: String(form.get('shopper')).trim() })}
      >
        <Field label="Shopper’s user id">
          <input key={shopper} name="shopper" defaultValue={shopper} required maxLength={256} />
        </Field>
        <button type="submit" className="button primary">
          Show their page
        </button>
      </form>
      <BoardToolbar />
      {shopper ? (
        <Preview userId={shopper} />
      ) : (
        <Empty title="Whose page?">
          Enter the id that your storefront sends as <code>x-user-id</code>.
        </Empty>
      )}
    </>
  );
}
