// Looks frames up in a recording. packing.py writes the files, and walk.py says what is in them.

/**
 * @typedef {Frame & {layout: number, pictureKeys: string[]}} Recorded
 * @typedef {{loading: Promise<any[]>, items?: any[]}} Unpacked
 * @typedef {object} Contents
 * @property {Position} opening
 * @property {Layout[]} layouts
 * @property {[string | number, Position, Position][]} leadsTo  What moved, what it asked for, and
 *   where it led, for a panel whose controls follow one another.
 * @property {string} limits
 * @property {string | null} recipe  From which Python makes the panel, to give the other positions.
 * @property {(Position | string)[][]} files  Each one's positions, or its pictures' keys.
 */

const MOST_FILES_KEPT = 30;

class Recording {
  /**
   * @param {string} folder
   * @param {Contents} contents
   */
  constructor(folder, contents) {
    this.folder = folder;
    this.contents = contents;
    /** @type {Map<string, {file: number, place: number}>} */
    this.index = new Map();
    contents.files.forEach((keys, file) =>
      keys.forEach((key, place) => this.index.set(JSON.stringify(key), { file, place })),
    );
    this.leadsTo = new Map(
      contents.leadsTo.map(([mover, asked, led]) => [JSON.stringify([mover, asked]), led]),
    );
    /** @type {Map<number, Unpacked>} */
    this.files = new Map();
    /** @type {Map<string, HTMLImageElement>} */
    this.pictures = new Map();
  }

  /**
   * Only the files that were used last stay in memory.
   * @param {number} number
   */
  load(number) {
    /** @type {Unpacked} */
    const file = this.files.get(number) ?? {
      loading: unpackJson(`${this.folder}/${number + 1}.js`),
    };
    file.loading.then(
      (items) => (file.items = items),
      () => this.files.delete(number),
    );
    this.files.delete(number);
    this.files.set(number, file);
    if (this.files.size > MOST_FILES_KEPT) this.files.delete([...this.files.keys()][0]);
    return file.loading;
  }

  /** @param {Position | string} key */
  async item(key) {
    const found = this.index.get(JSON.stringify(key));
    return found && (await this.load(found.file))[found.place];
  }

  /**
   * The frame, once its pictures can be drawn without a flicker.
   * @param {Position} position
   * @returns {Promise<Recorded | undefined>}
   */
  async frame(position) {
    /** @type {Recorded | undefined} */
    const frame = await this.item(position);
    const wanted = frame?.pictureKeys.filter((key) => !this.pictures.has(key)) ?? [];
    const decode = async (/** @type {string} */ key) => {
      const image = Object.assign(new Image(), { src: await this.item(key) });
      await Promise.allSettled([image.decode()]);
      this.pictures.set(key, image);
    };
    await Promise.all(wanted.map(decode));
    return frame && { ...frame, position };
  }

  /** @param {Position} position */
  peek(position) {
    const found = this.index.get(JSON.stringify(position));
    /** @type {Recorded | undefined} */
    const frame = found && this.files.get(found.file)?.items?.[found.place];
    const ready = !this.leadsTo.size && frame?.pictureKeys.every((key) => this.pictures.has(key));
    return frame && ready ? { ...frame, position } : undefined;
  }

  /** @param {string} key */
  picture(key) {
    return this.pictures.get(key)?.src ?? "";
  }

  /**
   * @param {Position} asked
   * @param {Request_} request
   * @returns {Position}
   */
  destination(asked, request) {
    const leads = (/** @type {string | number} */ mover) =>
      this.leadsTo.get(JSON.stringify([mover, asked]));
    if ("changes" in request) return Object.keys(request.changes).map(leads).find(Boolean) ?? asked;
    if (!("press" in request)) return asked;
    // A preset works from anywhere: at worst, as it does from the opening.
    const first = this.contents.leadsTo.find(([mover]) => mover === request.press);
    return leads(request.press) ?? first?.[2] ?? asked;
  }

  /**
   * The way to the recorded position that keeps the last move, and undoes fewest of the others.
   * @param {Store} store
   * @param {string[]} lastMoved
   * @returns {Changes}
   */
  wayBack({ layout, position }, lastMoved) {
    const names = layout.controls.map(({ name }) => name);
    /** @type {(sum: number, setting: Setting, place: number) => number} */
    const addDistance = (sum, setting, place) => {
      if (setting === position[place]) return sum;
      const distance = Math.abs(Number(setting) - Number(position[place])) || 1;
      const weight = lastMoved.includes(names[place]) ? 1000 : 1;
      return sum + weight * (10 + Math.log1p(distance));
    };
    const recorded = this.contents.files.flat().filter((key) => typeof key !== "string");
    const distances = recorded.map((each) => each.reduce(addDistance, 0));
    const best = recorded[nearest(distances, 0)];
    return Object.fromEntries(names.map((name, place) => [name, best[place]]));
  }
}
