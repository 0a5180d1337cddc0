// All that the page asks of whatever trains the networks and keeps the sessions.

import { server } from "./server.js";

/** @import { Belonging, Catalogue, Chosen, Cleaned, Command, ExportFile, Frame, HeldPicture, Lesson, Options, Query, State, Upload, Verdict } from "./types.js" */

/**
 * An operation that fails rejects with a `Refusal` or an `Unreachable`, from errors.js.
 * @typedef {object} Backend
 * @property {() => Promise<Catalogue>} catalogue
 *
 * @property {(experiment: string) => Promise<State>} createSession from JSON; it is kept once it is changed or shared
 * @property {(session: string) => Promise<State>} copySession
 * @property {(session: string) => Promise<State>} state
 * @property {(session: string) => Promise<Lesson>} lesson the one that is open
 * @property {(session: string, command: Command) => Promise<State>} command for when no stream is open
 * @property {(session: string, listener: StreamListener) => Stream} stream
 *
 * @property {(session: string, query: Query, format: string) => Promise<Blob>} figure
 * @property {(session: string) => Promise<ExportFile[]>} listExports
 * @property {(session: string, name: string, baselines: boolean) => Promise<Blob>} exportFile whole, or not at all
 * @property {(session: string, file: Blob) => Promise<State>} openWeights
 * @property {(session: string, file: Blob) => Promise<string>} fitPicture gives a figure's `picture` option
 *
 * @property {(file: Blob | undefined, report: Progress, signal: AbortSignal) => Promise<HeldPicture>} holdPicture none, for the built-in one
 * @property {(picture: string) => Promise<unknown>} dropPicture
 * @property {(session: string, picture: string, options: Options) => Promise<Verdict>} judgePicture
 * @property {(session: string, picture: string, options: Options, report: Progress, signal: AbortSignal) => Promise<Cleaned>} cleanPicture
 *
 * @property {(files: Chosen[], report: Progress, signal: AbortSignal) => Promise<Upload>} createUpload
 * @property {(upload: string, settings: Options) => Promise<Upload>} describeUpload
 * @property {(upload: string, options: Options) => Promise<Blob>} previewUpload an SVG, so that names in any script are drawn
 *
 * @property {(kind: Kind) => Promise<Belonging[]>} list the visitor's own
 * @property {(kind: Kind, id: string, name: string) => Promise<unknown>} rename
 * @property {(kind: Kind, id: string) => Promise<unknown>} remove
 *
 * @property {() => Promise<{ addresses: string[], port: number }>} addresses where other devices can open the page
 * @property {(text: string) => Promise<Blob>} qrCode a PNG
 */

/**
 * @typedef {"sessions" | "uploads"} Kind
 * @typedef {(doing: "Sending" | "Reading" | "Cleaning" | "Fetching", fraction?: number) => void} Progress
 */

/**
 * It carries the messages of docs/api.md.
 * @typedef {object} Stream
 * @property {(message: Command) => boolean} send false, unless the stream is open
 * @property {() => void} close after which its listener hears nothing
 */

/**
 * @typedef {object} StreamListener
 * @property {() => void} open
 * @property {(state: State, ref?: number) => void} state with the ref of the command that it answers
 * @property {(frame: Frame, png: Blob) => void} frame
 * @property {(refusal: Error, about: { ref?: number, id?: string }) => void} refused a command, or a watch
 * @property {() => void} lost
 */

/** @type {Backend} */
export const backend = server;
