@import dev.kindred.blog.domain.Attachment
@import dev.kindred.blog.domain.Entry
@import dev.kindred.blog.web.Show
@import dev.kindred.blog.web.Uploads
@import dev.kindred.blog.web.Visit
@import java.util.List
@param Visit visit
@param Entry entry
@param List<Attachment> attachments
@param String problem
!{String link = Show.link(entry) + "/attachments";}
<section id="attachments">
  <h2 class="label">Attachments</h2>
  <ul class="rows">
    @for(Attachment attachment : attachments)
      <li>
        <a dir="auto" href="${link}/${attachment.id()}">${attachment.name()}</a>
        <div class="meta">
          <span>${Show.size(attachment.size())}</span>
          @if(visit.is(entry.author()))
            @template.confirm(visit, link + "/" + attachment.id() + "/delete", "Remove", "Remove file", "link")
          @endif
        </div>
      </li>
    @endfor
  </ul>
  @if(visit.is(entry.author()))
    <form class="inline" method="post" action="${link}" enctype="multipart/form-data">
      @template.token(visit)
      <input type="file" name="file" aria-label="File" required autofocus="${problem != null}">
      <button class="button quiet">Attach</button>
    </form>
    @if(problem != null)
      <p class="problem" role="alert">${problem}</p>
    @endif
    <p class="meta">Up to ${Uploads.MOST_MEGABYTES} MB. To show an image in the text, write ![what it shows](its link).</p>
  @endif
</section>
