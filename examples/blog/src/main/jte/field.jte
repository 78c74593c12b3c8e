@import dev.kindred.blog.web.Field
@import dev.kindred.blog.web.Form
@param Form form
@param Field field
@param String hint = ""
@param String autocomplete = null
!{String problem = form.problem(field);}
<%-- With maxlength, browsers would cut pasted text short. With autocomplete="off", Back would empty the field. --%>
<label>
  <span>${field.label} <small>${hint}</small></span>
  @if(field.isMultiline())
    <%-- Browsers drop the first line break, so that one must not be the user's. --%>
    <textarea name="${field.parameter()}" dir="auto" required="${field.isRequired()}"
              autofocus="${form.isFirstProblem(field)}">${"\n" + form.value(field)}</textarea>
  @elseif(field == Field.COVER)
    <input type="file" name="${field.parameter()}" accept="image/jpeg,image/png,image/gif"
           autofocus="${form.isFirstProblem(field)}">
  @elseif(field.isSecret())
    <input type="password" name="${field.parameter()}" autocomplete="${autocomplete}" required
           autofocus="${form.isFirstProblem(field)}">
  @else
    <input name="${field.parameter()}" dir="auto" value="${form.value(field)}" required="${field.isRequired()}"
           autocomplete="${autocomplete}" autofocus="${form.isFirstProblem(field)}">
  @endif
  @if(problem != null)
    <span class="problem" role="alert">${problem}</span>
  @endif
</label>
