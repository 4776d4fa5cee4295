import { Component, type ReactNode } from 'react';
import { messageOf } from '#shared/text.ts';
import { Button } from './Button.tsx';
import { EmptyState } from './EmptyState.tsx';

/** Keeps a part that fails to draw from taking the window with it. */
export class ErrorBoundary extends Component<{ fallback?: ReactNode; children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { failure: messageOf(error) };
  }

  override render() {
    if (this.state.failure === undefined) return this.props.children;
    return (
      this.props.fallback ?? (
        <EmptyState title="This could not be shown" description={this.state.failure}>
          <Button onClick={() => this.setState({ failure: undefined })}>Try again</Button>
        </EmptyState>
      )
    );
  }
}
