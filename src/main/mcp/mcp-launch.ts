import type { ListedTool } from '../../adapters/driving/mcp/listed-tool.js';
import type { Wiring } from '../../container/container.js';
import type { SandboxKeys } from '../../container/overrides.js';
import type { Access } from '../../domain/ports/consent.js';
import type { EntityTools } from '../saved-entity-tools.js';
import type { ListedPlugin } from '../saved-plugins.js';

export interface McpLaunch {
  /** The built-in tools. */
  listing: ListedTool[];
  plugins?: ListedPlugin[];
  entityTools?: EntityTools | undefined;
  /** The tenant that `--tenant` pins. */
  tenant?: string | undefined;
  /** Starts an embedded tenant, whose address and token then replace those in the settings. */
  sandbox?: (() => Promise<SandboxKeys>) | undefined;
  /** Many people reach it over HTTP, each with a token of their own. */
  isShared?: boolean;
  /** They sign in to it, and each has a journal. */
  signsIn?: boolean;
  /** As it is for those of them who allowed this much. */
  access?: Access;
  /** The newest release that an earlier check found. */
  latest?: string | undefined;
  wiring?: Wiring;
}
