import { html } from "../base/preact.js";

const PATHS = {
  admin: "M4 7h9M17 7h3M4 17h3M11 17h9M13 7a2 2 0 1 0 4 0a2 2 0 1 0-4 0M7 17a2 2 0 1 0 4 0a2 2 0 1 0-4 0",
  again: "M19.5 12a7.5 7.5 0 1 1-2.4-5.5L19.5 9M19.5 4v5h-5",
  archive: "M3.5 5h17v4h-17zM5 9v9a1.5 1.5 0 0 0 1.5 1.5h11A1.5 1.5 0 0 0 19 18V9M10 13h4",
  attach: "M19.5 11.5l-7.5 7.5a4.95 4.95 0 0 1-7-7l8-8a3.3 3.3 0 0 1 4.7 4.7l-8 8a1.65 1.65 0 0 1-2.4-2.4l7.2-7.2",
  back: "M19 12H5M11 6l-6 6 6 6",
  bell: "M6 16v-5a6 6 0 0 1 12 0v5l1.5 2h-15zM10 21h4",
  check: "M5 12.5l4.5 4.5L19 7.5",
  circle: "M4 12a8 8 0 1 0 16 0a8 8 0 1 0-16 0",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M11 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2zM5 15a2 2 0 0 1-1-2V6a2 2 0 0 1 2-2h7a2 2 0 0 1 2 1",
  current: "M4 12a8 8 0 1 0 16 0a8 8 0 1 0-16 0M9.5 12a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0M11 12a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
  down: "M12 5v14M6 13l6 6 6-6",
  export: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  folder: "M3.5 7a2 2 0 0 1 2-2H9l2 2.5h7.5a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2h-13a2 2 0 0 1-2-2z",
  folderOpen: "M3.5 17V7a2 2 0 0 1 2-2H9l2 2.5h6a2 2 0 0 1 2 2V11M3.5 17a2 2 0 0 0 2 2h13l3-8h-14l-3.4 7.4",
  failed: "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M12 7.5v5.5M12 16.4v.1",
  fork: "M12 20v-6.5L5 5M12 13.5L19 5M5 10V5h5M19 10V5h-5",
  keyboard: "M5 6h14a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2zM7.5 10h.1M12 10h.1M16.5 10h.1M8 14h8",
  mention: "M8 12a4 4 0 1 0 8 0a4 4 0 1 0-8 0M16 8v5a2.5 2.5 0 0 0 5 0v-1a9 9 0 1 0-3.6 7.2",
  more: "M4.5 12a.8.8 0 1 0 1.6 0a.8.8 0 1 0-1.6 0M11.2 12a.8.8 0 1 0 1.6 0a.8.8 0 1 0-1.6 0M17.9 12a.8.8 0 1 0 1.6 0a.8.8 0 1 0-1.6 0",
  next: "M9 6l6 6-6 6",
  people: "M5.5 8a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0M3 20a6 5.5 0 0 1 12 0M16 4.8a3.5 3.5 0 0 1 0 6.4M18 15.2a5.5 5.5 0 0 1 3 4.8",
  person: "M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M5 20a7 5 0 0 1 14 0",
  pin: "M8 4h8M9.5 4v6L6 15h12l-3.5-5V4M12 15v6",
  plan: "M3.5 7l2 2L9 5M3.5 17l2 2L9 15M13 7h7.5M13 17h7.5",
  plus: "M12 5v14M5 12h14",
  previous: "M15 6l-6 6 6 6",
  rename: "M4 20l1-4.5L16 4.5a2 2 0 0 1 3.5 3.5L8.5 19zM14 6.5l3.5 3.5",
  search: "M4 11a7 7 0 1 0 14 0a7 7 0 1 0-14 0M16 16l4.5 4.5",
  send: "M12 19V5M6 11l6-6 6 6",
  sidebar: "M4 7h16M4 12h16M4 17h10",
  signOut: "M10 4H6a2 2 0 0 0-2 2v12a2 2 0 0 0 2 2h4M10 12h10M16 8l4 4-4 4",
  steer: "M5 5v6a4 4 0 0 0 4 4h10M15 11l4 4-4 4",
  stop: "M7 7h10v10H7z",
  summary: "M7 3.5h10a2 2 0 0 1 2 2v13a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2v-13a2 2 0 0 1 2-2zM9 8.5h6M9 12h6M9 15.5h3",
  theme: "M4 12a8 8 0 1 0 16 0a8 8 0 1 0-16 0M12 4v16M12 9l4-3.5M12 14l7-6M12 19l7.8-6.8",
  thumbDown: "M4 4h3.5v10H4zM7.5 4h9.5a2 2 0 0 1 2 1.6l1.3 6.5a2 2 0 0 1-2 2.4H14l.6 3.5a2.5 2.5 0 0 1-3 2.5L7.5 14z",
  thumbUp: "M4 20h3.5V10H4zM7.5 20h9.5a2 2 0 0 0 2-1.6l1.3-6.5a2 2 0 0 0-2-2.4H14l.6-3.5a2.5 2.5 0 0 0-3-2.5L7.5 10z",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  waiting: "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M10 9v6M14 9v6",
};

export const Icon = ({ name }) => html`
  <svg class="icon" data-name=${name} viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>
`;

export const IconButton = ({ icon, label, ...rest }) => html`
  <button type="button" class="quiet" aria-label=${label} title=${label} ...${rest}><${Icon} name=${icon} /></button>
`;

export const Avatar = ({ name }) => html`<span class="avatar" aria-hidden="true">${[...name][0].toUpperCase()}</span>`;
