import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Forgetting } from '../../shared/contract/episodes.ts';
import { plural } from '../../shared/words.ts';
import { api, client } from '../api.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Loaded } from '../ui/layout.tsx';
import { toast } from '../ui/toast.ts';

export function ForgetDialog({ which, onClose }: { which: Forgetting; onClose: () => void }): ReactNode {
  const counted = useQuery(api.episodes.wouldForget.queryOptions({ input: which }));
  const forget = useMutation({
    mutationFn: () => client.episodes.forget(which),
    onSuccess: ({ episodes }) => {
      toast(`Forgot ${plural(episodes, 'episode')}`);
      onClose();
    },
  });
  const disabled = !counted.data?.episodes || forget.isPending;
  return (
    <Dialog
      title="Forget episodes"
      onClose={onClose}
      submit={{ label: 'Forget', danger: true, disabled, onSubmit: () => forget.mutate() }}
    >
      <Loaded query={counted}>
        {({ episodes }) => (
          <p>
            {episodes === 0
              ? 'No episode matches.'
              : `The desk will erase ${plural(episodes, 'episode')}, stop counting them and never read them again. This cannot be undone. Hermes's own history is not touched.`}
          </p>
        )}
      </Loaded>
    </Dialog>
  );
}
