@import dev.kindred.blog.domain.Attachment
@import dev.kindred.blog.domain.Comment
@import dev.kindred.blog.domain.Entry
@import dev.kindred.blog.web.Field
@import dev.kindred.blog.web.Form
@import dev.kindred.blog.web.Markdown
@import dev.kindred.blog.web.Show
@import dev.kindred.blog.web.Visit
@import dev.kindred.datastore.Page
@import dev.kindred.datastore.patterns.ShardedCounter
@import java.util.List
@import java.util.Map
@param Visit visit
@param Entry entry
@param Map<ShardedCounter, Long> counts
@param List<Attachment> attachments
@param Page<Comment> comments
@param Form form
!{String link = Show.link(entry);}
@template.layout(visit = visit, title = entry.title(), content = @`
  <article>
    <h1 dir="auto">${entry.title()}</h1>
    @template.byline(entry, counts)
    @if(entry.hasCover())
      <img class="cover" src="${link}/cover" alt="">
    @endif
    @template.text(entry)
    @if(visit.is(entry.author()))
      <div class="actions">
        <a class="button quiet" href="${link}/edit">Edit</a>
        <a class="button quiet" href="${link}/revisions">History</a>
        @template.confirm(visit, link + "/delete", "Delete", "Delete for good", "button quiet")
      </div>
    @endif
  </article>
  @if(visit.is(entry.author()) || !attachments.isEmpty())
    @template.attachments(visit, entry, attachments, form.problem(Field.FILE))
  @endif
  <section id="comments">
    <h2 class="label">Comments</h2>
    @if(visit.isSignedIn())
      <form class="card" method="post" action="${link}/comments">
        @template.token(visit)
        @template.field(form = form, field = Field.TEXT, hint = "in Markdown")
        <button class="button">Add comment</button>
      </form>
    @else
      <p class="card"><a href="/sign-in?next=${Show.encoded(link + "#comments")}">Sign in</a> to leave a comment.</p>
    @endif
    @for(Comment comment : comments.items())
      <article class="comment">
        <div class="meta">
          <span class="author">${comment.author()}</span>
          <time datetime="${comment.posted().toString()}">${Show.time(comment.posted())}</time>
          @if(visit.is(comment.author()) || visit.is(entry.author()))
            @template.confirm(visit, "/comments/" + comment.id() + "/delete", "Delete", "Delete comment", "link")
          @endif
        </div>
        <div class="text" dir="auto">$unsafe{Markdown.comment(comment.text())}</div>
      </article>
    @endfor
    @if(comments.hasMore() || visit.isPastFirstPage())
      <nav class="pager">
        @if(visit.isPastFirstPage())<a rel="first" href="${link}#comments">Newest comments</a>@endif
        @if(comments.hasMore())<a rel="next" href="${link}?after=${comments.next().toString()}#comments">Older comments</a>@endif
      </nav>
    @endif
  </section>
`)
