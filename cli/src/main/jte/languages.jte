@import dev.kindred.cli.internal.view.PageLayout
@param PageLayout frame
@param boolean sql
<header>
  <h1>Query</h1>
  <a class="button small${sql ? " quiet" : ""}" aria-current="${sql ? null : "page"}" href="${frame.link("/query")}">GQL</a>
  <a class="button small${sql ? "" : " quiet"}" aria-current="${sql ? "page" : null}" href="${frame.link("/query", "sql", " ")}">SQL</a>
</header>
