import { Argument, Command } from 'commander';
import { type Keys, loadKeys } from '../shop/keys.ts';
import { readSettings } from '../shop/settings.ts';
import { folderOf } from '../shop/shop.ts';
import { demoOption } from '../shop/with-shop.ts';

export const keysCommand = new Command('keys')
  .description('print the ingest and admin keys')
  .addArgument(new Argument('[which]', 'print this key alone').choices(['ingest', 'admin']))
  .addOption(demoOption())
  .action((which: keyof Keys | undefined, { demo }: { demo?: boolean }) => {
    const settings = readSettings(process.env);
    const keys = loadKeys(settings, folderOf(settings, demo));
    console.log(
      which ? keys[which] : `BESTBOARD_INGEST_KEY=${keys.ingest}\nBESTBOARD_ADMIN_KEY=${keys.admin}`,
    );
  });
