// Every journey, in one browser.

import { after } from "node:test";
import { closeBrowser } from "./harness.js";
import "./analysis.journey.js";
import "./answer.journey.js";
import "./coaching.journey.js";
import "./explain.journey.js";
import "./keeping.journey.js";
import "./keys.journey.js";
import "./phone.journey.js";
import "./play.journey.js";
import "./record.journey.js";
import "./review.journey.js";
import "./site.journey.js";

after(closeBrowser);
