import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, client } from '../api.ts';
import { Editor } from '../ui/editor/Editor.tsx';
import type { EditorProps } from '../ui/editor/props.ts';

const errorsIn = async (text: string) => (await client.evaluation.checkSuite({ text })).errors;

const attach: EditorProps['attach'] = (editor) =>
  void import('../ui/editor/markers.ts').then(({ markErrors }) => markErrors(editor.getModel(), errorsIn));

/** Monaco on a suite, with its errors in place and the first one spelled out below. */
export function SuiteEditor(props: Omit<EditorProps, 'attach'>): ReactNode {
  const { data } = useQuery(
    api.evaluation.checkSuite.queryOptions({
      input: { text: props.value },
      placeholderData: keepPreviousData,
      gcTime: 0,
    }),
  );
  const [error] = data?.errors ?? [];
  return (
    <>
      <div className="suite-editor">
        <Editor {...props} attach={attach} />
      </div>
      {error && (
        <p className="bad" role="status">
          Line {error.line}: {error.message}
        </p>
      )}
    </>
  );
}
