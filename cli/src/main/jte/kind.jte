@import dev.kindred.cli.internal.view.PageLayout
@import dev.kindred.cli.internal.view.Grid
@import dev.kindred.cli.internal.view.Links
@import dev.kindred.datastore.Key
@import dev.kindred.cli.internal.gql.Gql
@import java.util.List
@param PageLayout frame
@param String kind
@param Grid grid
@param List<String> hints
@template.layout(frame = frame, title = kind, kind = kind, content = @`
  <header>
    <h1>${kind}</h1>
    <a class="button quiet" href="${frame.link("/query", "gql", "SELECT * FROM " + Gql.quote(kind))}">Query</a>
    @if(!frame.readOnly())<a class="button" href="${Links.to("/edit", Key.incomplete(kind).inNamespace(frame.namespace()))}">New entity</a>@endif
  </header>
  @template.hints(hints = hints)
  @template.grid(grid = grid, link = frame.link("/kind", "name", kind))
`)
