import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Forgetting } from '../../shared/contract/episodes.ts';
import { forgottenInWords } from '../../shared/forgetting.ts';
import { api, client } from '../api.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Loaded } from '../ui/layout.tsx';
import { toast } from '../ui/toast.ts';

export function ForgetDialog({ which, onClose }: { which: Forgetting; onClose: () => void }): ReactNode {
  const counted = useQuery(api.episodes.wouldForget.queryOptions({ input: which }));
  const forget = useMutation({
    mutationFn: () => client.episodes.forget(which),
    onSuccess: (forgot) => {
      toast(`Forgot ${forgottenInWords(forgot)}`);
      for (const what of forgot.kept.filter((one) => !counted.data?.kept.includes(one)))
        toast(`Not erased from ${what}`, { tone: 'bad' });
      onClose();
    },
  });
  const disabled = !(counted.data?.episodes || counted.data?.runs) || forget.isPending;
  return (
    <Dialog
      title="Forget episodes"
      onClose={onClose}
      submit={{ label: 'Forget', danger: true, disabled, onSubmit: () => forget.mutate() }}
    >
      <Loaded query={counted}>
        {(forgot) =>
          forgot.episodes + forgot.runs === 0 ? (
            <p>No episode matches.</p>
          ) : (
            <>
              <p>
                The desk will erase {forgottenInWords(forgot)}, and will not read them again. This cannot be
                undone. Hermes's own history is not touched.
              </p>
              {forgot.kept.length > 0 && <p>Their words may remain in {forgot.kept.join('; ')}.</p>}
            </>
          )
        }
      </Loaded>
    </Dialog>
  );
}
