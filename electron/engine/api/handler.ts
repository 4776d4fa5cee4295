import type { BrowserWindow } from 'electron';
import type { InputOf, OutputOf, Request } from '#shared/api/define.ts';
import type { Host } from '../../base/context.ts';
import type { AppWindow } from '../../frontends/window/app-window.ts';
import type { Desktop } from '../../frontends/window/desktop.ts';
import type { Project } from '../project/project.ts';

/** The window that made a request. */
export interface Caller {
  window: BrowserWindow;
  host: Host;
  /** Throws when the window has no folder open. */
  readonly project: Project;
}

export interface AppCaller extends Caller {
  desktop: Desktop;
  appWindow: AppWindow;
}

/** A handler's error reaches the renderer as its message. */
export type Handlers<Requests extends Record<string, Request>, From = Caller> = {
  [Name in keyof Requests]: (
    input: InputOf<Requests[Name]>,
    caller: From,
  ) => OutputOf<Requests[Name]> | Promise<OutputOf<Requests[Name]>>;
};
