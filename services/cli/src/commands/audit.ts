import { type AuditTrail, auditQuerySchema, DEFAULT_AUDIT_ENTRIES, successJson } from '@bestboard/api';
import { type Calendar, validate } from '@bestboard/ranking';
import { Command } from 'commander';
import { readAuditTrail } from '../shop/audit-trail.ts';
import { demoOption, withShop } from '../shop/with-shop.ts';
import { formatShopTime } from '../terminal/format.ts';
import { formatTable } from '../terminal/table.ts';

function formatTrail({ list, next }: AuditTrail, calendar: Calendar): string {
  if (list.length === 0) return 'There are no entries.';
  const rows = list.map(({ at, key, action, details }) => [
    formatShopTime(Date.parse(at), calendar),
    key,
    action,
    Object.entries(details)
      .map(([name, value]) => `${name}=${JSON.stringify(value)}`)
      .join(' '),
  ]);
  const older = next === null ? '' : `\n\nFor older ones, add --before ${next}`;
  return formatTable(['at', 'key', 'action', 'details'], rows) + older;
}

export const auditCommand = new Command('audit')
  .description('list who changed what, the newest first')
  .option('--size <count>', `entries to print (default ${DEFAULT_AUDIT_ENTRIES})`)
  .option('--before <id>', 'older entries, as the last page tells')
  .option('--json', "print the admin API's reply")
  .addOption(demoOption())
  .action(({ json, demo, ...flags }: { json?: boolean; demo?: boolean }) => {
    const query = validate(auditQuerySchema, flags);
    return withShop({ demo, orDemo: true }, async (shop) => {
      const trail = await readAuditTrail(shop, query);
      console.log(json ? successJson(JSON.stringify(trail)) : formatTrail(trail, shop.ledger.calendar));
    });
  });
