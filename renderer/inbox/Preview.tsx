import type { ReactNode } from 'react';
import Markdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';

// The text comes from the agent: it loads nothing, leads nowhere, and shows where each link would have gone.
const heading = ({ children }: { children?: ReactNode }): ReactNode => (
  <p className="preview-heading">{children}</p>
);
const INERT: Components = {
  h1: ({ children }) => <p className="preview-heading preview-title">{children}</p>,
  ...{ h2: heading, h3: heading, h4: heading, h5: heading, h6: heading },
  img: ({ alt, src }) => (
    <span className="muted">
      [image {alt}: {src}]
    </span>
  ),
  a: ({ children, href }) => (
    <>
      {children}
      {href && children !== href && <span className="muted"> ({href})</span>}
    </>
  ),
  input: ({ checked }) => (checked ? '☑' : '☐'),
};

/** Markdown as it reads. Raw HTML, comments included, shows as the text that the model is sent. */
export default function Preview({ text }: { text: string }): ReactNode {
  const [whole = '', frontmatter] = /^\uFEFF?---\r?\n([\s\S]*?)\r?\n---\r?\n/.exec(text) ?? [];
  return (
    <article className="preview" tabIndex={0} aria-label="Preview">
      {frontmatter && <pre className="muted">{frontmatter}</pre>}
      <Markdown remarkPlugins={[remarkGfm]} components={INERT}>
        {text.slice(whole.length)}
      </Markdown>
    </article>
  );
}
