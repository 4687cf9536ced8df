import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { LearnedValue } from '../../shared/contract/values.ts';
import { links } from '../../shared/links.ts';
import { api } from '../api.ts';
import { Button } from '../ui/controls.tsx';
import { When } from '../ui/format.tsx';
import { Empty, Loaded } from '../ui/layout.tsx';
import { type Column, Table } from '../ui/Table.tsx';
import { toast } from '../ui/toast.ts';

/** What its slots have learned since it was approved, beyond the values that its file lists. */
export function LearnedValues({ id }: { id: string }): ReactNode {
  const query = useQuery(api.values.list.queryOptions({ input: { name: id } }));
  const remove = useMutation(
    api.values.remove.mutationOptions({
      onSuccess: (_, { value }) => toast(`The next request with "${value}" goes to the model.`),
    }),
  );
  const columns: Column<LearnedValue>[] = [
    { title: 'Value', cell: (row) => row.value, sortBy: (row) => row.value },
    { title: 'Slot', width: 160, cell: (row) => <span className="mono">{row.slot}</span> },
    {
      title: 'Learned',
      width: 160,
      sortBy: (row) => row.at,
      cell: (row) => (
        <Link href={links.episode(row.episode_id)}>
          <When at={row.at} />
        </Link>
      ),
    },
    {
      title: 'Action',
      width: 110,
      cell: ({ slot, value }) => (
        <Button
          aria-label={`Remove ${value}`}
          disabled={remove.isPending}
          // The second click of a double click would land on the next row's button.
          onClick={({ detail }) => detail < 2 && remove.mutate({ name: id, slot, value })}
        >
          Remove
        </Button>
      ),
    },
  ];
  return (
    <Loaded query={query}>
      {(rows) =>
        rows.length === 0 ? (
          <Empty title="It has learned no value yet">
            The model takes a request with a name that the file does not list. If it does just what the reflex
            would have done, and succeeds, the name shows here.
          </Empty>
        ) : (
          <Table label="Learned values" rows={rows} columns={columns} rowKey={(row) => String(row.id)} />
        )
      }
    </Loaded>
  );
}
