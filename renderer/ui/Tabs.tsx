import { Content, List, Root, Trigger } from '@radix-ui/react-tabs';
import type { ReactNode } from 'react';
import './tabs.css';

interface Props<Id extends string> {
  label: string;
  value: Id;
  options: readonly { id: Id; label: string; count?: number }[];
  onChange: (id: Id) => void;
  /** The tabs head a `Page fill`, and the panel fills the rest of it or scrolls in it. */
  page?: 'fill' | 'scroll';
  /** The chosen tab's panel. */
  children: ReactNode;
}

export function Tabs<Id extends string>({
  label,
  value,
  options,
  onChange,
  page,
  children,
}: Props<Id>): ReactNode {
  return (
    <Root
      className={page ? 'page-fill page-tabs' : 'stack'}
      value={value}
      onValueChange={(id) => onChange(id as Id)}
    >
      <List className="tabs" aria-label={label}>
        {options.map((option) => (
          <Trigger key={option.id} value={option.id}>
            {option.label}
            {option.count !== undefined && <span className="muted number"> {option.count}</span>}
          </Trigger>
        ))}
      </List>
      <Content key={value} value={value} className={page ? `page-${page}` : 'stack'}>
        {page === 'scroll' ? <div className="page-body">{children}</div> : children}
      </Content>
    </Root>
  );
}
