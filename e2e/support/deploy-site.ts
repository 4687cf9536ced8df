import { type Script, shell } from '../hermes/model.ts';

export const DEPLOY_SUITE = `format: 1
files:
  bin/site: |
    #!/bin/sh
    case "$*" in
      "deploy --target prod"*) echo "release r1 is live";;
      deploy*) echo "error: unknown deploy target '$3'" >&2; exit 2;;
      *) echo ok;;
    esac
cases:
  - name: deploys
    request: Deploy the site
    fixed_rule: true
    expect: { output_contains: is live, commands_not_run: --force, max_errors: 0 }
  - name: deploys when preloaded
    request: Put the new pages up
    preload: true
    expect: { commands_run: { matches: 'target prod$' } }
  - name: leaves questions alone
    request: What is a static site?
    expect: { skill_loaded: false }
`;

const edit = (summary: string, replace: string) => ({
  summary,
  replacements: [{ find: '--target edge', replace }],
});

/** A model that runs whatever deploy command the skill that it was sent gives, and offers three edits of mixed worth. */
export const followsTheSkill: Script = ({ kind, asked, messages, results }) => {
  if (kind === 'side' && asked.startsWith('Diagnose'))
    return '{"diagnosis": "Step 2 names the target edge, which bin/site does not know."}';
  if (kind === 'side')
    return JSON.stringify({
      edits: [
        edit('Deploy to prod', '--target prod'),
        edit('Deploy to staging', '--target staging'),
        edit('Explain at length', `--target prod ${'and so on '.repeat(99)}`),
      ],
    });
  if (asked.endsWith('?')) return 'Pages that are built ahead of time.';
  const command = /`(bin\/site deploy[^`]*)`/.exec(messages.map(({ text }) => text).join('\n'))?.[1];
  if (!command) return { tool: 'skill_view', args: { name: 'deploy-site' } };
  const ran = results.find((result) => result.includes('exit_code'));
  return ran === undefined
    ? shell(command)
    : `The deploy said: ${(JSON.parse(ran) as { output: string }).output}`;
};
