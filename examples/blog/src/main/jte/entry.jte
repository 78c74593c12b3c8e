@import dev.kindred.blog.domain.Comment
@import dev.kindred.blog.domain.Entry
@import dev.kindred.blog.web.Field
@import dev.kindred.blog.web.Form
@import dev.kindred.datastore.Page
@param Entry entry
@param Page<Comment> comments
@param Form form
@template.layout(title = entry.title(), content = @`
  <article>
    <h1 dir="auto">${entry.title()}</h1>
    @template.byline(entry = entry)
    <div class="text" dir="auto">${entry.body()}</div>
    @template.tags(tags = entry.tags())
    <div class="actions">
      <a class="button quiet" href="/entries/${entry.id()}/edit">Edit</a>
      <details>
        <summary class="button quiet">Delete</summary>
        <form method="post" action="/entries/${entry.id()}/delete">
          <button class="button danger">Delete with its comments</button>
        </form>
      </details>
    </div>
  </article>
  <section id="comments">
    <h2 class="label">Comments</h2>
    <form class="card" method="post" action="/entries/${entry.id()}/comments">
      @template.field(form = form, field = Field.TEXT)
      @template.author(form = form)
      <button class="button">Add comment</button>
    </form>
    @for(Comment comment : comments.items())
      <article class="comment">
        <p class="meta">
          <strong><bdi>${comment.author().name()}</bdi></strong>
          @template.details(author = comment.author(), posted = comment.posted())
        </p>
        <div class="text" dir="auto">${comment.text()}</div>
      </article>
    @endfor
    @if(comments.hasMore())
      <nav>
        <a class="button quiet" rel="next" href="/entries/${entry.id()}?after=${comments.next().toString()}#comments">Older comments</a>
      </nav>
    @endif
  </section>
`)
