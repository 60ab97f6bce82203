// The modules that vite.config.ts chooses.

declare module '$host' {
  export const host: import('./backend/host').Host;
}

declare module '$wasm/explorer.js' {
  export function init(module: WebAssembly.Module): Promise<unknown>;
  export class Explorer {
    handle(json: string): string;
  }
}
