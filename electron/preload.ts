import { contextBridge, ipcRenderer, type IpcRendererEvent } from 'electron';
import type { Bridge } from '#shared/api/bridge.ts';

const bridge: Bridge = {
  invoke: (name, input) => ipcRenderer.invoke('request', name, input),
  on(name, listener) {
    const forward = (_: IpcRendererEvent, payload: Parameters<typeof listener>[0]) => listener(payload);
    ipcRenderer.on(`event:${name}`, forward);
    return () => void ipcRenderer.off(`event:${name}`, forward);
  },
};

contextBridge.exposeInMainWorld('lathe', bridge);
