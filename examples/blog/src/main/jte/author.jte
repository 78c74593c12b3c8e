@import dev.kindred.blog.web.Field
@import dev.kindred.blog.web.Form
@param Form form
<div class="pair">
  @template.field(form = form, field = Field.NAME)
  @template.field(form = form, field = Field.WEBSITE, hint = "optional")
</div>
