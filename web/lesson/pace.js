/** Quicker than a figure's own playback, since the prose already says where it leads. */
export const STEP_MS = 700;
