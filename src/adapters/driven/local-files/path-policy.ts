import type { PlatformPath } from 'node:path';

const POSIX_SYSTEM =
  /^\/(?:private\/)?(?:applications|bin|boot|dev|etc|lib\w*|proc|sbin|sys|system|usr|run(?!\/media\/)|var(?!\/(?:tmp|folders|home)\/))(?:\/|$)/i;
const WINDOWS_SYSTEM =
  /^[a-z]:\\(?:windows|program files(?: \(x86\))?|programdata|\$recycle\.bin)(?:\\|$)/i;

/** Every folder in it has had its links resolved. */
export interface Confinement {
  roots: string[] | undefined;
  userHome: string;
  ownHome: string;
}

export function isInside(folder: string, path: string, paths: PlatformPath): boolean {
  const way = paths.relative(folder, path);
  return way.split(paths.sep)[0] !== '..' && !paths.isAbsolute(way);
}

/** Why an agent may not touch this real path, if it may not. */
export function objectionTo(
  path: string,
  { roots, userHome, ownHome }: Confinement,
  paths: PlatformPath,
): string | undefined {
  const within = (folder: string): boolean =>
    isInside(folder.toLowerCase(), path.toLowerCase(), paths);
  const isWindows = paths.sep === '\\';
  if (within(ownHome)) return 'is in SUPPA_MCP_HOME';
  if (isWindows && path.includes(':', 2)) return 'names a stream of a file';
  if (roots)
    return roots.some((root) => isInside(root, path, paths))
      ? undefined
      : 'is outside SUPPA_FILE_ROOTS';
  const parts = path.toLowerCase().split(paths.sep);
  if (isWindows && path.startsWith('\\\\')) return 'is on a network share';
  if (parts.some((part) => part.startsWith('.'))) return 'is hidden, or in a hidden folder';
  if (parts.some((part) => /^appdata[. ]*$/.test(part)) || within(paths.join(userHome, 'Library')))
    return "is among applications' own data";
  return (isWindows ? WINDOWS_SYSTEM : POSIX_SYSTEM).test(path)
    ? 'is in a system folder'
    : undefined;
}
