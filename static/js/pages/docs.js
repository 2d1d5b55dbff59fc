/** The API's page. Swagger UI starts from this file, since the content policy bars inline scripts. */

import { startHeader } from "../shell/header.js";

startHeader();
/** @type {any} */ (globalThis).SwaggerUIBundle({
  url: "/openapi.json",
  dom_id: "#swagger",
  validatorUrl: null,
  tryItOutEnabled: true,
  defaultModelsExpandDepth: -1,
});
