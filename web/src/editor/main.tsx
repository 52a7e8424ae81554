import { showPage } from "../parts/page";
import { EditorPage } from "./EditorPage";

showPage("editor.html", <EditorPage />);
