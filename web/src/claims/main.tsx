import { showPage } from "../parts/page";
import { ClaimsPage } from "./ClaimsPage";

showPage("claims.html", <ClaimsPage />);
