import { signIn, useSession } from '../api/session.ts';
import { Field } from '../ui/controls.tsx';
import { Notice } from '../ui/states.tsx';

export function SignIn() {
  const { refused } = useSession();
  return (
    <form className="sign-in" action={(form) => signIn(String(form.get('key')).trim())}>
      <h1>Sign in</h1>
      <p className="muted">
        The console needs a merchandiser or admin key, which <code>bestboard keys create</code> makes. It is
        kept in this tab only.
      </p>
      {refused && <Notice tone="bad">That key does not open the console.</Notice>}
      <Field label="Merchandiser or admin key">
        <input name="key" type="password" required maxLength={1000} autoComplete="current-password" />
      </Field>
      <button type="submit" className="button primary">
        Sign in
      </button>
    </form>
  );
}
