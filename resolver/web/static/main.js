// Starts the explorer.

import { byId } from "./dom.js";
import { concept, concepts } from "./pages/concepts.js";
import { cypher } from "./pages/cypher.js";
import { documentPage } from "./pages/document.js";
import { documents } from "./pages/documents.js";
import { entity } from "./pages/entities.js";
import { identities, identity } from "./pages/identities.js";
import { lemma } from "./pages/lemma.js";
import { resolve } from "./pages/resolve.js";
import { rules } from "./pages/rules.js";
import { review } from "./review/page.js";
import { startRouting } from "./router.js";
import { token } from "./state.js";

byId("login").addEventListener("submit", (event) => {
  event.preventDefault();
  token.set(event.target.token.value.trim());
  dispatchEvent(new Event("hashchange"));
});
startRouting({
  resolve,
  documents,
  document: documentPage,
  entity,
  identities,
  identity,
  concepts,
  concept,
  review,
  lemma,
  cypher,
  rules,
});
