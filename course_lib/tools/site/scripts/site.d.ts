/** assets.py makes this for every live page. */
declare const SITE: {
  /** The folder of the course's own Python modules. */
  library: string;
  /** The folder of Pyodide, if the site has a copy. */
  pyodide: string | null;
  /** Where Pyodide is otherwise. */
  cdn: string | null;
  /** Of each of Pyodide's files, roughly. */
  sizes: Record<string, number>;
  /** From a notebook's name to its page. */
  addresses: Record<string, string>;
  /** From a lesson's page to its topic of practice. */
  topics: Record<string, string>;
};
