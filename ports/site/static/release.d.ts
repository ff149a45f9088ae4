// The types of release.js, which assemble.py writes.

/** `title` is for messages, and `path` is from the site's root. */
type Download = { title: string; path: string; size: number; integrity: string };

/** Pyodide and the `ur` package, each compressed with gzip. */
export const ENGINE: Record<string, Download>;
/** The nets and their corrections, by the name of the file in the package. */
export const WEIGHTS: Record<string, Download>;
/** What a first visit downloads. */
export const FIRST_VISIT_BYTES: number;
/** Pyodide's lock file, with no packages. */
export const LOCK: object;
