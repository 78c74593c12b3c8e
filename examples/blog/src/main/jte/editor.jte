@import dev.kindred.blog.domain.Entry
@import dev.kindred.blog.web.Field
@import dev.kindred.blog.web.Form
@import dev.kindred.blog.web.Show
@import dev.kindred.blog.web.Uploads
@import dev.kindred.blog.web.Visit
@param Visit visit
@param Form form
@param Entry entry = null
@param Long version = null
@param String notice = null
@param Boolean showSaved = false
!{String heading = entry == null ? "New entry" : "Edit entry";}
@template.layout(visit = visit, title = heading, content = @`
  <h1>${heading}</h1>
  @if(notice != null)
    <p class="notice" role="alert">${notice}</p>
  @endif
  <form id="editor" method="post" action="${entry == null ? "/entries" : Show.link(entry) + "/edit"}"
        enctype="multipart/form-data">
    @template.token(visit)
    @if(version != null)
      <input type="hidden" name="version" value="${version}">
    @endif
    @template.field(form = form, field = Field.TITLE)
    @template.field(form = form, field = Field.BODY, hint = "in Markdown")
    @template.field(form = form, field = Field.TAGS, hint = "optional, with commas between them")
    @template.field(form = form, field = Field.COVER, hint = "optional; JPEG, PNG or GIF, up to " + Uploads.MOST_MEGABYTES + " MB")
    @if(entry != null && entry.hasCover())
      <label class="check"><input type="checkbox" name="remove_cover" checked="${visit.sent("remove_cover") != null}"> Remove the present cover</label>
    @endif
    <div class="actions">
      <button class="button">${entry == null ? "Publish" : "Save"}</button>
      <a class="button quiet" href="${entry == null ? "/" : Show.link(entry)}">Cancel</a>
    </div>
  </form>
  @if(showSaved)
    <section id="saved">
      <h2 class="label">The saved version</h2>
      <article class="card">
        <h3 dir="auto">${entry.title()}</h3>
        @if(entry.hasCover())
          <img class="cover" src="${Show.link(entry)}/cover" alt="The saved cover">
        @endif
        @template.text(entry)
      </article>
      <h2 class="label">Its source, to copy from</h2>
      @template.source(Field.TITLE, entry.title())
      @template.source(Field.BODY, entry.body())
      @template.source(Field.TAGS, String.join(", ", entry.tags()))
    </section>
  @endif
`)
