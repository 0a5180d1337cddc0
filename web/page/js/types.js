// The shapes of what the server sends. docs/api.md describes them.

/**
 * @typedef {string | number | boolean | number[] | string[] | null} Value
 * @typedef {Record<string, Value>} Values
 * @typedef {{ runs: Values[], changes: object[], [name: string]: unknown }} Experiment
 * @typedef {{ type: string, [member: string]: unknown }} Command
 */

/**
 * @typedef {object} Setting
 * @property {string} name
 * @property {string} label
 * @property {string} help
 * @property {string} group
 * @property {"choice" | "switch" | "number" | "whole" | "widths" | "names" | "text"} kind
 * @property {Value} default
 * @property {string} [unset]
 * @property {number} min
 * @property {number} max
 * @property {{ value: Value, label: string }[]} [choices]
 * @property {number[]} [stops]
 * @property {boolean} per_run
 * @property {boolean} live
 */

/**
 * @typedef {object} Catalogue
 * @property {Setting[]} settings
 * @property {{ kind: string, note: string, experiment: Experiment, notation?: import("./notation.js").Notation }[]} presets
 * @property {FigureKind[]} figures
 * @property {{ name: string, help: string }[]} paces
 * @property {Record<"light" | "dark", { runs: string[] }>} themes
 * @property {{ name: string, title: string, steps: number }[]} lessons
 * @property {{ runs: number, layers: number, lesson_bytes: number, upload_bytes: number, picture_bytes: number, upload_files: number }} limits
 */

/** @typedef {{ name: string, title: string, help: string, card: string, of_run: boolean }} FigureKind */

/**
 * @typedef {object} Run
 * @property {string} name
 * @property {Values & { colour: number }} settings
 * @property {number[]} widths
 * @property {number} code
 * @property {boolean} tied
 * @property {string[]} figures
 * @property {Record<string, string>} [unavailable]
 * @property {boolean} stopped
 * @property {boolean} diverged
 * @property {string} [trouble]
 * @property {string} [remedy]
 */

/**
 * @typedef {object} State
 * @property {string} id
 * @property {"paused" | "running" | "finished"} status
 * @property {string} pace
 * @property {number} revision
 * @property {number} step
 * @property {number} steps
 * @property {number} images
 * @property {number} epoch
 * @property {number} more_epochs
 * @property {number} inputs
 * @property {Experiment} experiment
 * @property {string[]} compared
 * @property {Run[]} runs
 * @property {number[]} showcase
 * @property {number} undos
 * @property {number} redos
 * @property {{ step: number, epoch: number }[]} timeline
 * @property {LessonState | null} lesson
 * @property {Shape & { label: string, own: boolean, patches: boolean, points: boolean, presets: string, starts: string[], irrelevant: string[], classes: string[] }} data
 * @property {boolean} owner
 * @property {boolean} busy
 * @property {string} [untried]
 * @property {string} [thinned]
 * @property {string} [warning]
 * @property {string} [notice]
 */

/**
 * @typedef {Values} Options
 * @typedef {{ name: string, [option: string]: string | number | boolean }} Query
 * @typedef {{ text: string, color: string, bold?: boolean, x: number, y: number, align?: number }} Label
 * @typedef {{ x: number, y: number, width: number, height: number, kind: string, index: number }} Region
 */

/**
 * @typedef {object} Frame
 * @property {string} id
 * @property {string} name
 * @property {number} step
 * @property {number} width
 * @property {number} height
 * @property {Label[]} [labels]
 * @property {Region[]} [regions]
 * @property {string} alt
 * @property {unknown} [data]
 */

/**
 * The data of the frame that shows the code.
 * @typedef {object} Diagram
 * @property {{ from: number, to: number, label: string, role: string, skip?: number }[]} encoder
 * @property {Diagram["encoder"]} head
 * @property {number} code
 * @property {number} weights
 * @property {boolean} classifies
 * @property {string} arrow
 * @property {string} hint
 * @property {string[]} formulas
 */

/**
 * @typedef {{ prediction: string, note: string, stage: number }} Answer
 * @typedef {{ serial: number, name: string, step: number, answers: Answer[], altered: boolean, in_menu: boolean }} LessonState
 * @typedef {{ name: string, title: string, intro: string, steps: Step[] }} Lesson
 */

/**
 * @typedef {object} Step
 * @property {string} title
 * @property {string} text
 * @property {string} question
 * @property {{ text: string, right: boolean }[]} options
 * @property {string} why
 * @property {{ show: string[], run: number, layer: number, decoder: boolean, baselines: boolean }} view
 */

/**
 * @typedef {{ width: number, height: number, colour: boolean }} Shape
 * @typedef {{ id: string, name: string, summary: string, saved: string, bytes: number }} Belonging
 * @typedef {{ name: string, label: string, run: number }} ExportFile
 * @typedef {{ file: File, path: string }} Chosen a file to upload, with the folders that it is in
 */

/**
 * @typedef {object} Upload
 * @property {string} id
 * @property {string} name
 * @property {number} count
 * @property {number} train
 * @property {boolean} own_split
 * @property {boolean} patches
 * @property {Shape} shape
 * @property {{ name: string, count: number }[]} classes
 * @property {string[]} notes
 * @property {{ name: string, reason: string }[]} skipped
 * @property {number} skipped_count
 */

export {};

/**
 * @typedef {{ id: string, width: number, height: number, colour: boolean, level: number, estimate: string }} HeldPicture
 * @typedef {{ cleans: boolean, misfit?: string, offer?: Experiment }} Verdict
 * @typedef {{ png: Blob, name: string, step: number, psnr?: number }} Cleaned
 */
