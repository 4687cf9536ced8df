import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { links } from '../../../shared/links.ts';
import { useOutlined } from './context.ts';
import { TemplateText } from './TemplateText.tsx';

const PHRASINGS_SHOWN = 3;
const SHORT_PROMPT = 160;

/** What sets the reflex off, kept to a few lines until asked for. */
export function Trigger(): ReactNode {
  const { requests, cron_job, person, job_names } = useOutlined().outline;
  const [whole, setWhole] = useState(false);
  const toggle = (more: string): ReactNode => (
    <button
      type="button"
      className="link-button small"
      aria-expanded={whole}
      onClick={() => setWhole(!whole)}
    >
      {whole ? 'Show less' : more}
    </button>
  );
  if (cron_job !== null) {
    const prompt = requests.join('\n\n');
    const isLong = prompt.length > SHORT_PROMPT || prompt.includes('\n');
    return (
      <section className="outline-part" aria-label="When it fires">
        <div className="row">
          <h3 className="grow truncate">
            Each run of{' '}
            <Link href={links.cronJob(cron_job)} className="evidence-link">
              {job_names[cron_job] ?? `the job ${cron_job}`}
            </Link>
          </h3>
          {isLong && toggle('Whole prompt')}
        </div>
        <p className={whole || !isLong ? 'muted outline-prompt' : 'muted outline-clamped'}>{prompt}</p>
      </section>
    );
  }
  return (
    <section className="outline-part" aria-label="When it fires">
      <div className="row">
        <h3 className="grow">When {person === 'owner' ? 'you ask' : `${person} asks`}</h3>
        {requests.length > PHRASINGS_SHOWN && toggle(`All ${requests.length} phrasings`)}
      </div>
      <ul className="plain-list outline-phrasings">
        {(whole ? requests : requests.slice(0, PHRASINGS_SHOWN)).map((request, index) => (
          <li key={index} className={whole ? undefined : 'outline-clamped'}>
            <TemplateText text={request} />
          </li>
        ))}
      </ul>
    </section>
  );
}
