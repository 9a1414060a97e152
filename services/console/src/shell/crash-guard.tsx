import { Component, type ReactNode } from 'react';
import { Empty } from '../ui/states.tsx';

/** Without it a view whose code cannot be fetched, as after an upgrade, would blank the page. */
export class CrashGuard extends Component<{ children: ReactNode }, { crashed: boolean }> {
  override state = { crashed: false };

  static getDerivedStateFromError() {
    return { crashed: true };
  }

  override render() {
    if (!this.state.crashed) return this.props.children;
    return (
      <Empty title="This view could not be opened">
        <button type="button" className="button" onClick={() => location.reload()}>
          Reload the page
        </button>
      </Empty>
    );
  }
}
