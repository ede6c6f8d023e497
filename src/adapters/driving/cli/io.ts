/** What the command uses of its process. A test gives it streams of its own. */
export type Io = Pick<NodeJS.Process, 'env' | 'cwd' | 'exitCode'> & {
  stdin: NodeJS.ReadStream;
  stdout: NodeJS.WriteStream;
  stderr: NodeJS.WriteStream;
};
