import { showPage } from "../parts/page";
import { LaboratoryPage } from "./LaboratoryPage";

showPage("laboratory.html", <LaboratoryPage />);
