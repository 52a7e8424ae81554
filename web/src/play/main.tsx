import { showPage } from "../parts/page";
import { PlayPage } from "./PlayPage";

showPage("index.html", <PlayPage />);
