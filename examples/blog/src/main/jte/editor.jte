@import dev.kindred.blog.domain.Entry
@import dev.kindred.blog.web.Field
@import dev.kindred.blog.web.Form
@param Form form
@param Long id = null
@param Long version = null
@param String notice = null
@param Entry saved = null
!{String heading = id == null ? "New entry" : "Edit entry";}
@template.layout(title = heading, content = @`
  <h1>${heading}</h1>
  @if(notice != null)
    <p class="notice" role="alert">${notice}</p>
  @endif
  <form method="post" action="${id == null ? "/entries" : "/entries/" + id + "/edit"}">
    @if(version != null)
      <input type="hidden" name="version" value="${version}">
    @endif
    @template.field(form = form, field = Field.TITLE)
    @template.field(form = form, field = Field.BODY)
    @template.field(form = form, field = Field.TAGS, hint = "optional, with commas between them")
    @template.author(form = form)
    <div class="actions">
      <button class="button">${id == null ? "Publish" : "Save"}</button>
      <a class="button quiet" href="${id == null ? "/" : "/entries/" + id}">Cancel</a>
    </div>
  </form>
  @if(saved != null)
    <section>
      <h2 class="label">The saved version</h2>
      <article class="card">
        <h3 dir="auto">${saved.title()}</h3>
        @template.byline(entry = saved)
        <div class="text" dir="auto">${saved.body()}</div>
        @template.tags(tags = saved.tags())
      </article>
    </section>
  @endif
`)
