import { CircleAlert } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { messageOf } from '../../shared/reason.ts';
import { Button } from '../ui/controls.tsx';
import { Empty } from '../ui/layout.tsx';

interface Props {
  resetOn: string;
  children: ReactNode;
}

interface State {
  error: string | null;
  resetOn: string;
}

/** Keeps one screen's crash from blanking the window. */
export class Boundary extends Component<Props, State> {
  override state: State = { error: null, resetOn: this.props.resetOn };

  static getDerivedStateFromError(error: unknown): Partial<State> {
    return { error: messageOf(error) };
  }

  static getDerivedStateFromProps({ resetOn }: Props, state: State): State | null {
    return resetOn === state.resetOn ? null : { error: null, resetOn };
  }

  override render(): ReactNode {
    if (this.state.error === null) return this.props.children;
    return (
      <Empty
        icon={CircleAlert}
        title="This screen stopped working"
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        Nothing was lost. The cause: {this.state.error}
      </Empty>
    );
  }
}
