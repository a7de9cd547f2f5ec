// A page of the manual.
import { applySavedTheme } from "./theme.js";

applySavedTheme();
