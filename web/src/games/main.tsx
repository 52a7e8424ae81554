import { showPage } from "../parts/page";
import { GamesPage } from "./GamesPage";

showPage("games.html", <GamesPage />);
