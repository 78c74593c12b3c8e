@import dev.kindred.cli.internal.admin.Display
@import dev.kindred.cli.internal.view.Change
@import dev.kindred.cli.internal.view.Difference
@import dev.kindred.cli.internal.view.PageLayout
@import dev.kindred.cli.internal.view.Links
@import dev.kindred.datastore.Key
@import dev.kindred.datastore.KeyText
@import dev.kindred.datastore.Revision
@import java.util.List
@param PageLayout frame
@param Key key
@param long version
@param List<Revision> revisions
@param int shown
@param boolean newest
@template.layout(frame = frame, title = "Revisions of " + KeyText.format(key), kind = key.kind(), content = @`
  <header><h1>Revisions of @template.keyLink(key = key)</h1></header>
  @if(revisions.isEmpty())<p class="card empty">No revision is kept.</p>@endif
  @for(int i = 0; i < shown; i++)
    !{var revision = revisions.get(i);}
    <article class="card revision">
      <header>
        <h2>Revision ${revision.number()} <span class="faint">${Display.time(revision.time())}</span></h2>
        @if(revision.isDeletion())
          <span class="tag warning">deleted</span>
        @elseif(newest && i == 0)
          <span class="tag">current</span>
        @elseif(!frame.readOnly())
          <form method="post" action="${Links.to("/revisions", key)}">
            @template.secret(frame = frame)
            <input type="hidden" name="version" value="${version}">
            <button class="quiet small" name="number" value="${revision.number()}">Restore</button>
          </form>
        @endif
      </header>
      <table>
        @for(Change change : Change.between(i + 1 < revisions.size() ? revisions.get(i + 1).entity() : null, revision.entity()))
          <tr>
            <th class="name" scope="row">${change.property()}</th>
            <td class="wide"><span class="value string" dir="auto">@for(Difference.Span span : change.spans())@if(span.fate() == Difference.Fate.REMOVED)<del>@template.span(span)</del>@elseif(span.fate() == Difference.Fate.ADDED)<ins>@template.span(span)</ins>@else@template.span(span)@endif@endfor</span></td>
            <td class="faint whole">${change.note()}</td>
          </tr>
        @endfor
      </table>
    </article>
  @endfor
  @if(revisions.size() > shown)
    <div class="row pager"><a class="button quiet" rel="next" href="${Links.to("/revisions", key)}&before=${revisions.get(shown - 1).number()}">Older revisions</a></div>
  @endif
`)
