// biome-ignore-all assist/source/organizeImports: the order is the point.
/** These run in this order and in one go, so no script of the host's sees its globals changed. */
import { restoreGlobals } from "./host-globals.js";
import "../markdown/purify.js";
import "../../vendor/preact/preact.umd.js";
import "./hooks-loader.js";
import "../../vendor/preact/hooks.umd.js";
import "../base/preact.js";

restoreGlobals();
