// Every journey, in one browser.

import { after } from "node:test";
import { closeBrowser } from "./harness.js";
import "./analysis.journey.js";
import "./explain.journey.js";
import "./keeping.journey.js";
import "./play.journey.js";
import "./review.journey.js";

after(closeBrowser);
