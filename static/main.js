/** Brings the page to life. Python does the thinking; these modules draw what it sends. */

import { BackupTree } from "./backup-tree.js";
import { BrushBar } from "./brushes.js";
import { CellCard } from "./cell-card.js";
import { CurvePanel } from "./curve-panel.js";
import { find, findButton } from "./dom.js";
import { DriveBar } from "./drive-bar.js";
import { followDrops } from "./editing/dropping.js";
import { GridControls } from "./editing/grid-controls.js";
import { ImportPreview } from "./editing/import-preview.js";
import { TransitionTable } from "./editing/transition-table.js";
import { WorldEditor } from "./editing/world-editor.js";
import { WorldPicker } from "./editing/world-picker.js";
import { ExportButtons } from "./exporting/export-buttons.js";
import { ActionValues } from "./game/action-values.js";
import { followGameKeys } from "./game/game-keys.js";
import { GameScreen } from "./game/game-screen.js";
import { GameJoystick } from "./game/joystick.js";
import { LargestErrors } from "./game/largest-errors.js";
import { SeenFrames } from "./game/seen-frames.js";
import { BufferMeter, RecipeDifferences } from "./game/training-notes.js";
import { ValueTrace } from "./game/value-trace.js";
import { CompareMenu } from "./history/compare-menu.js";
import { HistoryMenu } from "./history/history-menu.js";
import { SideBySide } from "./history/side-by-side.js";
import { TimelineBar } from "./history/timeline-bar.js";
import { InsidePanel } from "./inside/inside-panel.js";
import { followLinks } from "./keeping/opening.js";
import { RunList } from "./keeping/run-list.js";
import { ShareSheet } from "./keeping/share-sheet.js";
import { followKeys } from "./keys.js";
import { followControls } from "./lessons/controls.js";
import { LessonMenu } from "./lessons/lesson-menu.js";
import { LessonPanel } from "./lessons/lesson-panel.js";
import { followPresenting } from "./lessons/presenting.js";
import { connect, IS_STUDENT, onFrame } from "./link.js";
import { announce } from "./notices.js";
import { followOwnAgents } from "./own/own-agents.js";
import { followTheme } from "./palette.js";
import { followPointer } from "./pointer.js";
import { QTable } from "./q-table.js";
import { RunPicker } from "./run-picker.js";
import { SettingRow } from "./setting-row.js";
import { statusOf } from "./status.js";
import { StudyDialog } from "./study/study-dialog.js";
import { ColourKey, LayerBar } from "./toolbar.js";
import { TransportBar } from "./transport-bar.js";
import { UpdatePanel } from "./update-panel.js";
import { followRestarts } from "./wall/restarts.js";
import { WorkerWalls } from "./wall/worker-walls.js";
import { WorldView } from "./world-view.js";

followTheme();
followPresenting();
followControls(); // first, so that each panel measures itself in its new place
followOwnAgents(); // before the menu that names them

customElements.define("cell-card", CellCard); // before the view that holds it
customElements.define("world-view", WorldView);
customElements.define("backup-tree", BackupTree);
customElements.define("inside-panel", InsidePanel);
customElements.define("worker-walls", WorkerWalls);
customElements.define("drive-bar", DriveBar);
customElements.define("brush-bar", BrushBar);
customElements.define("colour-key", ColourKey);
customElements.define("curve-panel", CurvePanel);
customElements.define("layer-bar", LayerBar);
customElements.define("q-table", QTable);
customElements.define("run-picker", RunPicker);
customElements.define("setting-row", SettingRow);
customElements.define("transport-bar", TransportBar);
customElements.define("update-panel", UpdatePanel);
customElements.define("side-by-side", SideBySide);
customElements.define("timeline-bar", TimelineBar);
customElements.define("history-menu", HistoryMenu);
customElements.define("compare-menu", CompareMenu);
customElements.define("export-buttons", ExportButtons);
customElements.define("run-list", RunList);
customElements.define("share-sheet", ShareSheet);
customElements.define("grid-controls", GridControls);
customElements.define("transition-table", TransitionTable); // before the editor that holds it
customElements.define("world-editor", WorldEditor);
customElements.define("import-preview", ImportPreview); // before the picker that leads to it
customElements.define("world-picker", WorldPicker);
customElements.define("study-dialog", StudyDialog);
customElements.define("game-screen", GameScreen);
customElements.define("seen-frames", SeenFrames);
customElements.define("action-values", ActionValues);
customElements.define("game-joystick", GameJoystick);
customElements.define("value-trace", ValueTrace);
customElements.define("largest-errors", LargestErrors);
customElements.define("buffer-meter", BufferMeter);
customElements.define("recipe-differences", RecipeDifferences);
customElements.define("lesson-panel", LessonPanel);
customElements.define("lesson-menu", LessonMenu);

const view = find(document, "world-view", WorldView);
const brushes = find(document, "brush-bar", BrushBar);
followPointer(view, brushes);
followKeys(view, brushes);
followGameKeys(find(document, "game-joystick", GameJoystick).hand);
followRestarts();
if (!IS_STUDENT) {
  followLinks();
  followDrops(find(document, "import-preview", ImportPreview));
}

const more = findButton(document, "more");
more.onclick = () => {
  more.ariaExpanded = String(more.ariaExpanded !== "true");
};

onFrame((frame) => announce(statusOf(frame)));
connect();
