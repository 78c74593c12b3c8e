@import dev.kindred.blog.domain.Entry
@import dev.kindred.blog.web.Show
@import dev.kindred.blog.web.Visit
@import dev.kindred.datastore.Revision
@import java.util.List
@param Visit visit
@param Entry entry
@param List<Revision> revisions
@param Long shown
@param Entry past
@param Boolean stale
!{String link = Show.link(entry) + "/revisions";}
@template.layout(visit = visit, title = "History of " + entry.title(), content = @`
  <h1>History</h1>
  @if(stale)
    <p class="notice" role="alert">This entry was changed after you opened its history, so nothing was restored.
      Look at the newest revision first. Restoring again replaces its text.</p>
  @endif
  <p class="meta">
    <span>The last ${Entry.REVISIONS} revisions of <a dir="auto" href="${Show.link(entry)}">${entry.title()}</a> are kept.</span>
  </p>
  <ul class="rows revisions">
    @for(Revision revision : revisions)
      <li>
        <a href="${link}?show=${revision.number()}#revision"
           aria-current="${revision.number() == shown ? "true" : null}">Revision ${revision.number()}</a>
        <time class="meta" datetime="${revision.time().toString()}">${Show.time(revision.time())}</time>
      </li>
    @endfor
  </ul>
  <section id="revision">
    <h2 class="label">${shown == 0 ? "As it is now" : "Revision " + shown}</h2>
    <article class="card">
      <h3 dir="auto">${past.title()}</h3>
      @template.text(past)
    </article>
    @if(!past.draft().equals(entry.draft()))
      <form class="actions" method="post" action="${link}/${shown}/restore">
        @template.token(visit)
        <input type="hidden" name="version" value="${entry.version()}">
        <button class="button">Restore this text</button>
      </form>
    @endif
  </section>
`)
