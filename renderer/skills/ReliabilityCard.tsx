import { useQuery } from '@tanstack/react-query';
import { Copy, Download, Share2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '../api.ts';
import { Button, Segmented } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { download } from '../ui/download.ts';
import { Loaded } from '../ui/layout.tsx';

const FORMATS: { id: 'markdown' | 'json'; label: string }[] = [
  { id: 'markdown', label: 'Markdown' },
  { id: 'json', label: 'JSON' },
];

function Card({ skill }: { skill: string }): ReactNode {
  const [format, setFormat] = useState<'markdown' | 'json'>('markdown');
  const [copied, setCopied] = useState({ text: '', label: '' });
  const card = useQuery(api.confidence.card.queryOptions({ input: { skill, format } }));
  const copy = (text: string): void =>
    void navigator.clipboard.writeText(text).then(
      () => setCopied({ text, label: 'Copied' }),
      () => setCopied({ text, label: 'Could not copy' }),
    );
  return (
    <Loaded query={card}>
      {({ file_name, text }) => (
        <>
          <div className="row">
            <Segmented label="Format" value={format} options={FORMATS} onChange={setFormat} />
            <span className="muted grow">Figures only: it holds no text from any transcript.</span>
            <Button icon={Copy} onClick={() => copy(text)}>
              {copied.text === text ? copied.label : 'Copy'}
            </Button>
            <Button icon={Download} variant="primary" onClick={() => download(file_name, text)}>
              Save
            </Button>
          </div>
          <pre>{text}</pre>
        </>
      )}
    </Loaded>
  );
}

export function ReliabilityCard({ skill }: { skill: string }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Share2} onClick={() => setOpen(true)}>
        Reliability card
      </Button>
      {open && (
        <Dialog title="Reliability card" wide onClose={() => setOpen(false)}>
          <Card skill={skill} />
        </Dialog>
      )}
    </>
  );
}
